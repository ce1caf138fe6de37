from pg_assoc.cli.main import main

raise SystemExit(main())
