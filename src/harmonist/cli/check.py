from harmonist.cli.options import File, Options, reading
from harmonist.cli.running import verb


@verb(reading)
def check(data: File) -> Options:
    """What is in this file, and what is odd about it?"""
    return locals()
