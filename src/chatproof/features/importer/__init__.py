"""`chatproof import` converts the tests of other tools into probes.

`command` has the options, and `run` calls these steps in order:

1. `given_files` reads the files that were named. `loading.probe_files.other_tools` tells whose each one is.
2. `promptfoo/`, `botium/` and `goldens` turn their tests into the `converted` tests, with the help of `patterns`.
3. `imported_file` adds those to the user's file.
"""
