export const leadsToProgram = ({ destination }: NavigateEvent) =>
  !/^(https?|about|blob|data|file|javascript|chrome(-\w+)?):/.test(destination.url);
