model_defaults:
  dialect: postgres
  kind: FULL
