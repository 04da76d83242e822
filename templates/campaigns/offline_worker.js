importScripts("{% static 'campaigns/offline-worker.js' %}");
