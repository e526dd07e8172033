"""`python -m venus`."""

from venus._cli.main import main as _main

if __name__ == "__main__":
    _main(prog_name="venus")
