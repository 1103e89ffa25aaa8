// Sends the file that is chosen to its host, part by part. The browser opens its file dialog only
// within the click itself, so the server cannot do that.
window.uploadInParts = (host, input, button, size) => {
  const base64 = (blob) =>
    new Promise((done) => {
      const reader = new FileReader();
      reader.onloadend = () => done(reader.result?.split(',')[1] ?? '');
      reader.readAsDataURL(blob);
    });

  button.onclick = () => input.click();
  input.onchange = async () => {
    const file = input.files[0];
    if (!file) return;
    let taken = true;
    for (let at = 0; taken && (at === 0 || at * size < file.size); at++) {
      taken = await host.$server.take(at, await base64(file.slice(at * size, (at + 1) * size)));
    }
    input.value = '';
    if (taken) host.$server.finish(file.name);
  };
};
