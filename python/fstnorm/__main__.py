"""`python -m fstnorm` is the `fstnorm` command."""

from fstnorm._cli import main

raise SystemExit(main())
