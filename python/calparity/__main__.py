"""`python -m calparity`."""

from calparity.cli import main

raise SystemExit(main())
