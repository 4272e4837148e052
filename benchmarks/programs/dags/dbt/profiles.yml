# Parsing opens no connection.
bench:
  target: bench
  outputs:
    bench: {type: postgres, host: 127.0.0.1, port: 1, user: nobody, password: "", dbname: dw, schema: s}
