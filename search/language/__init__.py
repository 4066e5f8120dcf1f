"""English and Japanese as people type them: folding, inflection and matching. No I/O."""
