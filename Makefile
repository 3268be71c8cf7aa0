# Each target is a task of `cargo xtask` or a script in ci/. They read their settings, such as PREFIX
# and CUDAARCHS, from the environment. docs/building.md describes them.

PATHS := PREFIX LIBDIR DESTDIR IMAGE CUDACXX RNPP_CACHE RNPP_LIBRARY NPP_LIBRARY_DIR XDG_CACHE_HOME

# Paths stay text: make would expand a $ in them on the way to the script.
keep = $(if $(value $1),$(eval override $1 := $$(value $1))$(eval export $1))
$(foreach name,$(PATHS),$(call keep,$(name)))

TARGETS := build demo test test-drop-in test-platforms test-windows test-python lint headers \
  install package nuget wheel gpu-bundle python-bundle

.PHONY: $(TARGETS) clean

$(TARGETS):
	@ci/make $@ $(PATHS)

clean:
	rm -rf target dist
