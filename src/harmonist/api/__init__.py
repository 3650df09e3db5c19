"""The verbs: the one door for Python users, the command line and the page."""
