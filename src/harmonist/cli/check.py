from harmonist.cli.shared import File, Options, reading, verb


@verb(reading)
def check(data: File) -> Options:
    """What is in this file, and what is odd about it?"""
    return locals()
