# Debian packages to build and show the window, and to drive it in tests.
BUILD_PACKAGES = ca-certificates gcc libc6-dev pkg-config libgl-dev libgl1-mesa-dri libxcursor-dev libxi-dev \
	libxinerama-dev libxrandr-dev libxxf86vm-dev
TEST_PACKAGES = xvfb xdotool imagemagick poppler-utils xz-utils
LINT_VERSION = v2.12.2
TOOLS = $(CURDIR)/build/tools
LINT = $(or $(shell command -v golangci-lint),$(TOOLS)/golangci-lint)

.PHONY: build run test lint

build:
	@.ci/packages $(BUILD_PACKAGES)
	go build -o credence .

run: build
	@if [ -n "$$DISPLAY" ] || [ "$$(uname)" != Linux ]; then ./credence; else \
		echo "There is no display, so Credence will learn from the embedded example on the command line."; \
		set -ex; \
		./credence example gaps -o build/example; \
		./credence learn build/example/gaps.csv -o build/example/learned.bif; \
		./credence convert build/example/learned.bif build/example/learned.svg; \
	fi

test:
	@.ci/packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	go test -timeout 30m ./...
	go test -race -run 'While|Meanwhile|Cancel' ./gui ./projects/job

lint: $(LINT)
	@.ci/packages $(BUILD_PACKAGES)
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	$(LINT) run ./...

$(TOOLS)/golangci-lint:
	GOBIN=$(TOOLS) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

include package.mk bench.mk screenshots.mk
