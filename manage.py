#!/usr/bin/env python
from ems.cli import main

if __name__ == "__main__":
    main()
