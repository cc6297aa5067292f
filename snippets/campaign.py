"""The invented prices of the project, in euros. The bank marketing data comes with none."""

CALL_COST = 8  # for one client, however many calls it takes
INCOME = 60  # from one deposit
CLIENTS = 20_000  # on the list of the next campaign
MODEL_COST = 2000  # of using a model in that campaign
