import coral from "./coral.js";
import discourse from "./discourse.js";
import disqus from "./disqus.js";
import github from "./github.js";
import goodJudgmentOpen from "./good-judgment-open.js";
import hackerNews from "./hacker-news.js";
import invision from "./invision.js";
import lemmy from "./lemmy.js";
import lesswrong from "./lesswrong.js";
import lobsters from "./lobsters.js";
import manifold from "./manifold.js";
import metaculus from "./metaculus.js";
import phpbb from "./phpbb.js";
import predictionbook from "./predictionbook.js";
import reddit from "./reddit.js";
import redditOld from "./reddit-old.js";
import stackExchange from "./stack-exchange.js";
import substack from "./substack.js";
import vbulletin from "./vbulletin.js";
import wordpress from "./wordpress.js";
import xenforo from "./xenforo.js";
import youtube from "./youtube.js";

export const SITES = [
  coral,
  discourse,
  disqus,
  github,
  goodJudgmentOpen,
  hackerNews,
  invision,
  lemmy,
  lesswrong,
  lobsters,
  manifold,
  metaculus,
  phpbb,
  predictionbook,
  reddit,
  redditOld,
  stackExchange,
  substack,
  vbulletin,
  wordpress,
  xenforo,
  youtube,
];
