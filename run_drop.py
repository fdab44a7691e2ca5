"""Train or evaluate Ernie: `accelerate launch run_drop.py --help`."""

from modeling_ernie.training.run import main

if __name__ == "__main__":
    main()
