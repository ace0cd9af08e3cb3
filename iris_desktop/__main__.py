import multiprocessing

from iris_desktop.cli.main import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # in a bundle, worker processes start through this same program
    raise SystemExit(main())
