"""The reply cache, which all studies share so that no reply or measure is paid for twice."""
