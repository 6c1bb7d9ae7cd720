import sys

from assess_app.command import main

if __name__ == "__main__":
    sys.exit(main())
