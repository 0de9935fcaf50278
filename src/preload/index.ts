import { contextBridge, ipcRenderer } from 'electron';
import { CALL_CHANNEL, CHANGE_CHANNEL } from '../shared/ipc/channels.ts';
import type { WindowBridge } from '../shared/ipc/contract.ts';

const bridge: WindowBridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  onChange: (listener) => {
    ipcRenderer.on(CHANGE_CHANNEL, (_event, topics) => listener(topics));
  },
};

contextBridge.exposeInMainWorld('albumen', bridge);
