"""What a double-click on the Windows zip's launcher starts: a small window that runs `ems serve`.

It loads no Django settings, so that it can still show the error when they are wrong.
"""
