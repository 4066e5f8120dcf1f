{% load i18n static %}<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Termula</ShortName>
  <Description>{% translate "Ask for it any way, get its formula." %}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">{{ site }}{% static 'icon.svg' %}</Image>
  <Url type="text/html" method="get" template="{{ site }}{% url 'search' %}?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" method="get" template="{{ site }}{% url 'suggestions' %}?q={searchTerms}"/>
</OpenSearchDescription>
