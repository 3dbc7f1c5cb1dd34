version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # These two fire on the code that cgo generates around each call.
      - path: internal/gpu/
        linters: [gocritic]
        text: dupSubExpr|underef
formatters:
  enable:
    - gofmt
