#!/usr/bin/env python
from studyapp.cli import main

if __name__ == "__main__":
    main()
