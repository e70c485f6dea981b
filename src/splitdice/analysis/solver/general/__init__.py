"""Any game that the interpreter can play, solved. `solution.solve` goes down this list.

1. The `compiler` turns steps into `forms`, once for all the positions that `probing` finds alike.
2. `graph` explores those that can be reached: by `exploring`, or if they are many, `sprinting`.
3. `valuing` finds what each is worth: by `levels`, or if they are many, `sweeps`.
4. `stories` and `telling` report.
"""
