/** The build turns these imports into text, and into the page's style sheet. */
declare module '*?text' {
  const text: string;
  export default text;
}
declare module '*.css';
