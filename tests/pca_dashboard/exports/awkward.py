"""A table whose names a spreadsheet or a script could mistake for something else."""

from tests.tables import measurements

AWKWARD = ["=1+1", "@SUM(A1)", "-2+3", "-5", 'a "b", c', "国語", "007", "NA", "https://example.org"]


def awkward():
    table = measurements(len(AWKWARD)).assign(name=AWKWARD)
    return table.rename(columns={"m1": "=m1"})
