<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>webref</ShortName>
  <Description>LLVM's intrinsics, opcodes, encodings, records and TableGen sources</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">{{ origin }}{{ url.static("icon.svg") }}</Image>
  <Url type="text/html" method="get" template="{{ origin }}{{ url.of('latest').page('search') }}?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" rel="suggestions" method="get" template="{{ origin }}{{ url.site('-', 'suggest') }}?q={searchTerms}"/>
  <Url type="application/opensearchdescription+xml" rel="self" template="{{ origin }}{{ url.site('opensearch.xml') }}"/>
</OpenSearchDescription>
