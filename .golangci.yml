version: "2"
linters:
  default: none
  enable: [govet, staticcheck, unused, ineffassign]
run:
  timeout: 10m
