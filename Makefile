PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
ESLINT := tests/eslint/node_modules/.bin/eslint

.PHONY: run test node-test lint messages bench

run: .venv/requirements.installed
	$(BIN)/python manage.py serve --port $(PORT)

test: .venv/requirements-dev.installed
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

# The TypeScript samples against their SDK, and what `make test` needs: a GIFT parser and an OpenID provider.
node-test:
	npm --prefix tests/oidc/provider ci --no-audit --no-fund
	npm --prefix tests/teaching/bank/gift ci --no-audit --no-fund
	npm --prefix tests/samples/typescript ci --no-audit --no-fund
	npm --prefix tests/samples/typescript test

lint: .venv/requirements-dev.installed $(ESLINT)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/ruff format --check --isolated --line-length 80 content/samples/python
	$(BIN)/mypy
	$(BIN)/mypy --config-file= --strict content/samples/python
	$(BIN)/mypy -p bench
	$(BIN)/lint-imports
	$(ESLINT) --config tests/eslint/eslint.config.js --max-warnings 0 static
	$(BIN)/python manage.py checkcontent --strict

# Needs GNU gettext. Run it again once the new strings are translated.
messages: .venv/requirements.installed
	$(BIN)/python manage.py makemessages -l fr --no-location --no-obsolete --no-wrap -i tests -i content -i bench
	$(BIN)/python manage.py compilemessages -l fr -i .venv

bench: .venv/requirements-dev.installed
	$(BIN)/python -m bench $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%.installed: %.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

$(ESLINT): tests/eslint/package-lock.json
	npm --prefix tests/eslint ci --no-audit --no-fund
	touch $@
