// Posts in the background. Resolves to the server's JSON, or to {error} with something a person can read.
export async function send(url, body, options = {}) {
  try {
    const response = await fetch(url, { method: "POST", body, headers: { "X-Requested-With": "fetch" }, ...options });
    return await response.json();
  } catch {
    return { error: "The office's server did not answer. Check your connection." };
  }
}

// The cookie is current even if this page was opened before the latest sign-in.
export function withToken(body, form) {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  body.set("csrfmiddlewaretoken", cookie ? cookie[1] : form.elements.csrfmiddlewaretoken.value);
  return body;
}
