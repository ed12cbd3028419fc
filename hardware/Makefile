# Exports the printed parts, packs the downloads, draws the build guide's pictures, and checks them all.
BIN ?= ../.venv/bin
OUT ?= ../build/cad
IMAGES ?= ../docs/images

PRINTED := wall_test fit_test floor hood panel chamber lamp_ring bezel beacon plate clip cup sleeve
PICTURES := cup section shaker printing step-1 step-2 step-3 step-4 step-5 step-6 step-7 cardboard table
STLS := $(PRINTED:%=$(OUT)/%.stl)
MODEL := $(filter-out cad/pictures.scad,$(wildcard cad/*.scad))
OPENSCAD := nice openscad --hardwarnings
VIEW := --imgsize 2400,1800 --projection o --colorscheme Nature
# OpenSCAD needs a display to draw.
SCREEN := $(if $(DISPLAY),,$(if $(shell command -v xvfb-run),xvfb-run -a))

.PHONY: all parts downloads pictures check times
.DELETE_ON_ERROR:

all: check pictures

parts: $(STLS) $(OUT)/gasket.svg

# No rule makes these by their own names, so the tests judge the committed files and never remake them.
downloads: parts $(OUT)/facts.echo
	$(BIN)/python pack.py downloads/parts.zip $(STLS) $(OUT)/gasket.svg
	$(BIN)/python template.py $(OUT)/facts.echo downloads/template.pdf

pictures: $(PICTURES:%=$(IMAGES)/build-%.png) $(IMAGES)/wiring-board.svg $(IMAGES)/wiring-hood.svg

# The guide's table of printing times. It needs PrusaSlicer.
times: $(OUT)/unpacked/source.sha256
	$(BIN)/python printing_times.py $(OUT)/unpacked

check: downloads
	cd .. && $(abspath $(BIN))/pytest -q $(addprefix tests/hardware/test_,cad.py shaker.py downloads.py wiring.py)

# Building a mesh is slow and writing its tree of shapes is not, so a part is built only when its tree has changed.
$(STLS): $(OUT)/%.stl: $(MODEL)
	@mkdir -p $(@D)
	@$(OPENSCAD) -D 'part="$*"' -o $(abspath $(OUT))/$*.new.csg cad/kinito.scad
	test -f $@ && cmp -s $(OUT)/$*.new.csg $(OUT)/$*.csg && touch $@ || \
		$(OPENSCAD) -D 'part="$*"' --export-format binstl -o $@ cad/kinito.scad
	@mv $(OUT)/$*.new.csg $(OUT)/$*.csg

$(OUT)/gasket.svg: $(MODEL)
	@mkdir -p $(@D)
	$(OPENSCAD) -D 'part="gasket"' -o $@ cad/kinito.scad

$(OUT)/facts.echo: $(MODEL)
	@mkdir -p $(@D)
	$(OPENSCAD) -D 'part="facts"' -o $@ cad/kinito.scad

$(OUT)/unpacked/source.sha256: downloads/parts.zip
	python3 -m zipfile --extract $< $(@D)

# One solid where it sits in the base, for the checks. The printed ones are those of the download.
$(OUT)/placed/%.stl: $(OUT)/unpacked/source.sha256 $(MODEL)
	@mkdir -p $(@D)
	$(OPENSCAD) -D 'exported="$(abspath $(OUT))/unpacked"' -D 'part="$*"' -D placed=true -o $@ cad/kinito.scad

$(IMAGES)/wiring-%.svg: wiring/%.yml
	@mkdir -p $(@D)
	$(BIN)/wireviz --format s --output-dir $(@D) --output-name wiring-$* $<

$(OUT)/pictures/%.png: cad/pictures.scad $(STLS)
	@mkdir -p $(@D)
	$(SCREEN) nice openscad -D 'exported="$(abspath $(OUT))"' -D 'picture="$*"' $(VIEW) -o $@ $<

.SECONDARY:
$(IMAGES)/build-%.png: $(OUT)/pictures/%.png shrink_picture.py
	@mkdir -p $(@D)
	$(BIN)/python shrink_picture.py $< $@
