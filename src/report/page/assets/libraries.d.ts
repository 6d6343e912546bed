// What the page takes from the libraries that are joined to it.
declare const Chart: any;
