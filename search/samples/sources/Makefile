# Rebuilds the PDFs in ../notes. Needs TeX Live with beamer and its Japanese collection.
# The same TeX Live gives the same bytes. dvipdfmx insists on a date, so it is given the epoch.

ENGLISH := formula-sheet learning-slides linear-algebra-notes mechanics-handout
JAPANESE := ja-lecture-notes

export SOURCE_DATE_EPOCH := 0
export FORCE_SOURCE_DATE := 1

TEX_OPTIONS := -interaction=batchmode -halt-on-error

.PHONY: all
all: $(patsubst %,../notes/%.pdf,$(ENGLISH) $(JAPANESE))

# The second pass settles page counts and references.
$(ENGLISH:%=../notes/%.pdf): ../notes/%.pdf: %.tex reproducible.tex
	work=$$(mktemp -d) && \
	pdflatex $(TEX_OPTIONS) -output-directory=$$work $< && \
	pdflatex $(TEX_OPTIONS) -output-directory=$$work $< && \
	cp $$work/$*.pdf $@ && rm -r $$work

$(JAPANESE:%=../notes/%.pdf): ../notes/%.pdf: %.tex
	work=$$(mktemp -d) && \
	uplatex $(TEX_OPTIONS) -output-directory=$$work $< && \
	(cd $$work && dvipdfmx -q $*.dvi) && \
	cp $$work/$*.pdf $@ && rm -r $$work
