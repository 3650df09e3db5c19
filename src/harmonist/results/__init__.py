"""What each verb returns: frozen findings that can become JSON or a report."""
