// A content script cannot be a module. The browser loads a module once a page, however often this is injected.
void import(chrome.runtime.getURL("content/index.js"));
