# Each target is a script in ci/, which reads its settings from the environment:
# PREFIX, DESTDIR, ABI, IMAGE, CUDAARCHS, CUDACXX and RNPP_ABI. docs/building.md describes them.

PATHS := PREFIX DESTDIR IMAGE CUDACXX RNPP_CACHE RNPP_LIBRARY NPP_LIBRARY_DIR XDG_CACHE_HOME

# Paths stay text: make would expand a $ in them on the way to the script.
keep = $(if $(value $1),$(eval override $1 := $$(value $1))$(eval export $1))
$(foreach name,$(PATHS),$(call keep,$(name)))

.PHONY: build demo test test-drop-in lint headers install package gpu-bundle clean

build demo test test-drop-in lint headers install package gpu-bundle:
	@ci/make $@ $(PATHS)

clean:
	rm -rf target dist
