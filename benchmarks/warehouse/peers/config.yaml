model_defaults:
  dialect: postgres
