# Every target installs what it needs first. README.md lists them.

FASHION_MNIST := /usr/share/datasets/fashion-mnist
FASHION_CLASSES := t-shirt,trouser,pullover,dress,coat,sandal,shirt,sneaker,bag,boot
MNIST ?= $(firstword $(wildcard data/mnist ../shared/data/mnist))
DATA ?= $(FASHION_MNIST)
OUT ?= run
JOBS ?= $(shell nproc)

INSTALL := scripts/install-packages.sh
PYTHON := $(CURDIR)/.venv/bin/python
WITH_PACKAGE := PYTHONPATH=$(CURDIR)/build/python $(PYTHON)
CPP_FILES = $(shell find include src tools tests bench python -name '*.h' -o -name '*.cpp')

.PHONY: build demo mnist example test lint sanitize test-all fuzz bench wheel clean packages everything
.NOTPARALLEL:

build: packages
	cmake --preset release --log-level=WARNING >/dev/null
	cmake --build build -j $(JOBS) --target neural_command

demo: build
	@$(if $(filter $(FASHION_MNIST),$(DATA)),$(INSTALL) dataset-fashion-mnist)
	build/neural train "$(DATA)" --model cnn --out "$(OUT)" \
	  $(if $(filter $(FASHION_MNIST),$(DATA)),--classes $(FASHION_CLASSES))

mnist:
	@$(INSTALL) curl ca-certificates
	scripts/fetch-mnist.sh data/mnist
	$(MAKE) demo DATA=data/mnist

example: build
	@$(if $(MNIST),,echo "No MNIST yet (make mnist fetches it), so this is Fashion-MNIST.")
	@$(if $(MNIST),,$(INSTALL) dataset-fashion-mnist)
	cmake --build build -j $(JOBS) --target feedforward_net
	build/feedforward_net "$(or $(MNIST),$(FASHION_MNIST))"

test: everything
	@$(INSTALL) chromium curl dataset-fashion-mnist git
	ctest --test-dir build -j $(JOBS) --output-on-failure
	$(WITH_PACKAGE) -m pytest -q

lint: everything
	@$(INSTALL) clang-format-19 clang-tidy-19
	@clang-format-19 --dry-run --Werror $(CPP_FILES)
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy python/neural bench
	run-clang-tidy-19 -p build -j $(JOBS) -quiet -extra-arg=-DHWY_COMPILE_ONLY_STATIC \
	  -extra-arg=-Wno-unknown-warning-option '^(?!.*(site-packages|nanobind-static|/generated/))'

# The C++ tests under a sanitizer, built with clang.
SANITIZER ?= asan
sanitize: packages
	@$(INSTALL) clang-19 libclang-rt-19-dev
	cmake --preset $(SANITIZER) --log-level=WARNING >/dev/null
	cmake --build build-$(SANITIZER) -j $(JOBS) --target cpp_tests
	ctest --test-dir build-$(SANITIZER) -j $(JOBS) --output-on-failure

test-all: test .venv/peers
	@$(INSTALL) g++-aarch64-linux-gnu
	$(WITH_PACKAGE) -m pytest -q -m slow
	$(MAKE) sanitize SANITIZER=asan
	$(MAKE) sanitize SANITIZER=tsan

FUZZ_SECONDS ?= 600
fuzz: packages .venv/tools
	@$(INSTALL) clang-19 libclang-rt-19-dev
	$(PYTHON) tests/fuzz/run.py $(FUZZ_SECONDS) $(ONLY) --jobs $(JOBS)

# OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE would slow the peers.
bench: everything .venv/peers
	@$(INSTALL) dataset-fashion-mnist time
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(WITH_PACKAGE) bench/run.py \
	  $(if $(MNIST),--mnist "$(MNIST)") $(if $(ONLY),--only "$(ONLY)")

wheel: packages .venv/tools
	python/build_wheel.sh

clean:
	rm -rf build build-* dist .venv

packages:
	@$(INSTALL) $(shell cat cmake/debian-packages.txt)

everything: packages .venv/tools
	cmake --preset release --log-level=WARNING -DNEURAL_BUILD_PYTHON=ON \
	  -DPython_EXECUTABLE=$(PYTHON) >/dev/null
	cmake --build build -j $(JOBS)

.venv/tools: requirements-test.txt
	@$(INSTALL) python3-dev python3-venv
	$(firstword $(wildcard /usr/bin/python3) python3) -m venv .venv
	$(PYTHON) -m pip install --quiet -r $<
	@touch $@

.venv/peers: requirements-peers.txt .venv/tools
	$(PYTHON) -m pip install --quiet --upgrade -r $<
	@touch $@
