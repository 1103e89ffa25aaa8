// Sends the files that are chosen to FileChooser, part by part. The browser opens its file dialog only
// within the click itself, so the server cannot do that.
window.chooseFiles = (host, input, button, size) => {
  const base64 = (blob) =>
    new Promise((done) => {
      const reader = new FileReader();
      reader.onloadend = () => done(reader.result?.split(',')[1] ?? '');
      reader.readAsDataURL(blob);
    });

  const send = async (file) => {
    let taken = await host.$server.begin(file.name, file.size);
    for (let at = 0; taken && (at === 0 || at * size < file.size); at++) {
      taken = await host.$server.take(at, await base64(file.slice(at * size, (at + 1) * size)));
    }
    return taken && host.$server.finish();
  };

  let sending = Promise.resolve();
  button.onclick = () => input.click();
  input.onchange = () => {
    const files = [...input.files];
    input.value = '';
    sending = sending.then(async () => {
      for (const file of files) if (!(await send(file))) return;
    });
  };
};
