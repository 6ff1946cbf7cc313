"""The lower stage: a CRF that tags subj, pred, obj and NIL."""
