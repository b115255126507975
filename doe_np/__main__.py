"""`python -m doe_np` is the `doe-np` command."""

from doe_np.cli import main

if __name__ == "__main__":
    main(prog_name="doe-np")
