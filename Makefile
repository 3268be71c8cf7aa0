# Each target is a script in ci/, which reads its settings from the environment:
# PREFIX, DESTDIR, ABI, IMAGE, CUDAARCHS, CUDACXX and RNPP_ABI. docs/building.md describes them.

.PHONY: build demo test test-drop-in lint headers install package gpu-bundle clean

build demo test test-drop-in lint headers install package gpu-bundle:
	@ci/$@

clean:
	rm -rf target dist
