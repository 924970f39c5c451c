# Shortcuts over CMake. Each target first installs the Debian or Ubuntu packages that it lacks.

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 600
SANITIZERS ?= address thread
TOOLKITS ?= 12.0 12.9
SPARSEWALK_SHARED ?= ../shared
export SPARSEWALK_SHARED

CTEST = ctest --test-dir $(BUILD) --output-on-failure --no-tests=error
MAKEFLAGS += --no-print-directory

.NOTPARALLEL:
.PHONY: all configure python demo tests test test-gpu check-release sanitize sanitize-cpu fuzz benchmarks bench lint format docs package install clean

all: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target sparsewalk_cli

configure:
	@scripts/install-packages build
	@test -z '$(CMAKE_FLAGS)' -a -f $(BUILD)/Makefile || \
	  cmake -S . -B $(BUILD) -G 'Unix Makefiles' -D SPARSEWALK_TESTS=ON $(CMAKE_FLAGS)

demo: all
	$(BUILD)/bin/sparsewalk fit examples/boiling_points.csv --target boiling_point -o $(BUILD)/boiling.model
	$(BUILD)/bin/sparsewalk predict $(BUILD)/boiling.model examples/new_molecules.csv -o $(BUILD)/predicted.csv
	@awk -F, 'NR > 1 { gsub(/"/, ""); printf "%-15s predicted %3.0f +- %2.0f, measured %3d degrees C\n", $$1, $$4, $$5, $$3 }' $(BUILD)/predicted.csv

python: configure
	@scripts/configure-python $(BUILD)
	cmake --build $(BUILD) --parallel $(JOBS) --target sparsewalk_python

tests: configure
	@scripts/configure-python $(BUILD)
	cmake --build $(BUILD) --parallel $(JOBS)

test: tests
	$(CTEST) --label-exclude release

test-gpu: tests
	SPARSEWALK_REQUIRE_GPU=1 $(CTEST) --tests-regex '\.gpu$$'

check-release: tests
	@scripts/step Packages $(CTEST) --label-regex release
	@scripts/step 'Linking from clang' scripts/check-clang $(BUILD)
	@scripts/step Benchmarks $(MAKE) benchmarks
	@scripts/step 'Other CUDA toolkits' scripts/check-toolkits $(BUILD) $(TOOLKITS)
	@scripts/step Sanitizers $(MAKE) sanitize-cpu

sanitize: tests
	scripts/sanitize $(BUILD) $(TOOLS)

sanitize-cpu: configure
	for each in $(SANITIZERS); do scripts/sanitize-cpu $(BUILD) $$each $(TEST_GROUPS) || exit; done

fuzz: configure
	scripts/fuzz $(BUILD) $(FUZZ_SECONDS) $(FUZZ)

benchmarks: all
	cmake --build $(BUILD) --parallel $(JOBS) --target time_features time_gram time_graphs time_reading

bench: benchmarks python
	@scripts/bench $(BUILD) '$(BENCH)'

lint: configure
	@scripts/lint $(BUILD)

format:
	@scripts/lint $(BUILD) --fix

docs: configure
	@scripts/install-packages docs
	BUILD=$(BUILD) VERSION=$$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' $(BUILD)/CMakeCache.txt) doxygen docs/Doxyfile
	@echo The reference is in $(BUILD)/reference/index.html

package: all
	cd $(BUILD) && cpack

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

clean:
	rm -rf $(BUILD)
