# make package: archives for Linux and Windows, in build/. It runs on Linux.
PACKAGE_PACKAGES = xz-utils zip imagemagick gcc-mingw-w64-x86-64-win32
FYNE_VERSION = v1.7.4
VERSION = $(shell sed -n 's/^ *Version = "\(.*\)"/\1/p' FyneApp.toml)
STAGE = build/stage
RELEASE = go build -trimpath -tags release,migrated_fynedo
MINGW = x86_64-w64-mingw32
WINDOWS = GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$(MINGW)-gcc

.PHONY: package package-linux package-windows package-tools

package: package-linux package-windows

package-tools:
	@.ci/packages $(BUILD_PACKAGES) $(PACKAGE_PACKAGES)

$(TOOLS)/fyne:
	GOBIN=$(TOOLS) go install fyne.io/tools/cmd/fyne@$(FYNE_VERSION)

# fyne package rewrites FyneApp.toml and insists on seeing Go code, so it is given copies. It has no way to add
# files, so its archive is packed again with the notices, and with rules that install them.
package-linux: package-tools $(TOOLS)/fyne
	rm -rf $(STAGE)/linux
	mkdir -p $(STAGE)/linux
	cp --parents FyneApp.toml go.mod main.go assets/icon.png $(STAGE)/linux
	CGO_ENABLED=1 $(RELEASE) -ldflags '-s -w' -o $(STAGE)/linux/bin/credence .
	cd $(STAGE)/linux && XZ_OPT=-0 $(TOOLS)/fyne package --target linux --executable bin/credence && tar -xf Credence.tar.xz
	cp LICENSE $(STAGE)/linux/credence
	CGO_ENABLED=1 .ci/notices > $(STAGE)/linux/credence/NOTICES
	cat .ci/install-notices.mk >> $(STAGE)/linux/credence/Makefile
	tar -C $(STAGE)/linux --owner=0 --group=0 -cJf build/credence-$(VERSION)-linux-$$(go env GOARCH).tar.xz credence
	rm -rf $(STAGE)/linux

# A Windows program either has a console or has none, so it is linked twice: credence.exe prints, and
# credence-window.exe opens the window with no console behind it.
package-windows: package-tools
	rm -rf $(STAGE)/windows build/credence-$(VERSION)-windows-amd64.zip
	mkdir -p $(STAGE)/windows/credence
	convert assets/icon.png -define icon:auto-resize=256,48,32,16 $(STAGE)/windows/icon.ico
	cd $(STAGE)/windows && echo 'GLFW_ICON ICON "icon.ico"' | $(MINGW)-windres -O coff -o icon.o
	$(WINDOWS) $(RELEASE) -ldflags '-s -w -extldflags "$(CURDIR)/$(STAGE)/windows/icon.o"' \
		-o $(STAGE)/windows/credence/credence.exe .
	$(WINDOWS) $(RELEASE) -ldflags '-s -w -extldflags "$(CURDIR)/$(STAGE)/windows/icon.o" -H windowsgui' \
		-o $(STAGE)/windows/credence/credence-window.exe .
	cp LICENSE $(STAGE)/windows/credence/LICENSE.txt
	$(WINDOWS) .ci/notices > $(STAGE)/windows/credence/NOTICES.txt
	cd $(STAGE)/windows && zip -qr ../../credence-$(VERSION)-windows-amd64.zip credence
	rm -rf $(STAGE)/windows
