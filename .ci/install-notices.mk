
# The licence and the notices go wherever the program does.
install uninstall: Docs = $(DESTDIR)$(PREFIX)/share/doc/credence
user-install user-uninstall: Docs = $(DESTDIR)$(HOME)/.local/share/doc/credence
install user-install: install-notices
uninstall user-uninstall: uninstall-notices

install-notices:
	install -Dm00644 -t $(Docs) LICENSE NOTICES
uninstall-notices:
	-rm $(Docs)/LICENSE $(Docs)/NOTICES
	-rmdir $(Docs)
