# Each target is a script in ci/, which reads its settings from the environment:
# PREFIX, DESTDIR, ABI, IMAGE, CUDAARCHS, CUDACXX and RNPP_ABI. docs/building.md describes them.

# Paths stay text: make would expand a $ in them on the way to the script.
override PREFIX := $(value PREFIX)
override DESTDIR := $(value DESTDIR)
override IMAGE := $(value IMAGE)
export PREFIX DESTDIR IMAGE

.PHONY: build demo test test-drop-in lint headers install package gpu-bundle clean

build demo test test-drop-in lint headers install package gpu-bundle:
	@ci/$@

clean:
	rm -rf target dist
