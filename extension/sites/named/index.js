import hackerNews from "./hacker-news.js";
import reddit from "./reddit.js";
import redditOld from "./reddit-old.js";

export const SITES = [hackerNews, reddit, redditOld];
