import { about } from '../../shared/about.ts';
import { useRoute } from './route.ts';

/** Words a text for the phone or folder that the screen is about. */
export function useAbout(): (text: string) => string {
  const route = useRoute();
  const phoneId = 'phoneId' in route ? route.phoneId : 'scope' in route ? route.scope.phoneId : undefined;
  return (text) => about(phoneId, text);
}
